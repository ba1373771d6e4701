"""Independent answers for fluids between two plates."""

import numpy as np
from scipy.optimize import brentq, fsolve


def duct_permeability(width, depth):
    """Boussinesq's series."""
    n = np.arange(1.0, 400, 2)
    walls = 192 * depth / (np.pi**5 * width) * np.sum(np.tanh(n * np.pi * width / (2 * depth)) / n**5)
    return depth**2 / 12 * (1 - walls)


def entry_curvature(width, depth, angle, floor_angle=None):
    """Mayer, Stowe and Princen's balance of work and surface, for a fluid with those angles in degrees."""
    angles = np.radians([angle, angle if floor_angle is None else floor_angle])
    sign = np.sign(angle - 90)
    wall, floor = angles if sign < 0 else np.pi - angles
    arc = np.pi / 2 - wall - floor
    if arc <= 0:  # the corners are dry, so this is Young and Laplace's law
        return -2 * np.cos(angles) @ [1 / width, 1 / depth]

    def imbalance(radius):
        on_wall, on_floor = radius * (np.cos(floor) - np.sin(wall)), radius * (np.cos(wall) - np.sin(floor))
        corner = on_wall * on_floor / 2 - radius**2 * (arc - np.sin(arc)) / 2
        dried = (2 * depth - 4 * on_wall) * np.cos(wall) + (2 * width - 4 * on_floor) * np.cos(floor)
        return width * depth - 4 * corner - radius * (dried + 4 * radius * arc)

    widest = min(width / np.cos(wall), depth / np.cos(floor)) / 2
    return sign / brentq(imbalance, 0, widest, xtol=1e-9 * depth)


def growth_rate(k, speed, depth, ahead, behind, tension):
    """Of a ripple on a front, by Brinkman's equation with inertia. A fluid is (density, kinematic viscosity).

    For long ripples it is the rate of Saffman & Taylor (1958).
    """
    drag = 12 / depth**2
    push = tension * k**2 - drag * speed * (np.prod(ahead) - np.prod(behind))

    def excess(rate):
        modes = []  # the velocity, its slope, and the shear and normal stress of each at the front
        for (density, viscosity), sign in (ahead, -1), (behind, 1):
            mu, braking = density * viscosity, drag + rate / viscosity
            for m, pressure in (sign * k, -sign * mu * braking / k), (sign * np.sqrt(k**2 + braking), 0):
                modes.append(-sign * np.array([1, m, mu * (m**2 + k**2), 2 * mu * m - pressure]))
        return np.linalg.solve(np.transpose(modes), [0, 0, 0, push])[:2].sum() - rate

    return brentq(excess, 0, k * speed)


def finger_share(kappa, step=0.08):
    """Solves the equations of McLean & Saffman (1981), J. Fluid Mech. 102, 455, with their s = sech^2 x."""
    x = np.arange(0, 16, step)
    between = np.cosh(x[:-1, None] + step / 2) ** -2
    hilbert = -2 * step / np.pi * np.tanh(x) * between / (np.cosh(x) ** -2 - between)

    def residual(turn):  # from the angle of the finger of half the width
        turn = np.r_[0, turn, 0]
        angle, gain = turn - np.arccos(np.tanh(x)), np.exp(hilbert @ turn)
        bend = kappa / 4 * np.diff(gain * np.diff(angle)) / step**2
        return np.sqrt(gain[1:] * gain[:-1]) * (bend - np.tanh(x[1:-1])) + np.cos(angle[1:-1])

    turn = fsolve(residual, np.zeros(len(x) - 2))
    assert abs(residual(turn)).max() < 1e-6
    return 1 - np.exp(2 * step / np.pi * np.tanh(x[1:-1]) @ turn) / 2


def finger_width(capillary, aspect):
    """Over the channel's, given the finger's capillary number and the channel's width over its depth."""
    share = 0.55
    for _ in range(6):
        share = finger_share(np.pi**2 / (3 * capillary * (aspect * (1 - share)) ** 2))
    return share
