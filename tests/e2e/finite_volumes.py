"""Steady Darcy flow by two-point finite volumes, written apart from Duet's."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu


def heads_and_rate(kx, ky):
    """Between a head of 1 on the left and 0 on the right, with walls above and below."""
    index = np.arange(kx.size).reshape(kx.shape)
    ends = np.concatenate([index[:, :-1].ravel(), index[:-1].ravel()])
    others = np.concatenate([index[:, 1:].ravel(), index[1:].ravel()])
    across = np.concatenate(
        [(2 / (1 / kx[:, :-1] + 1 / kx[:, 1:])).ravel(), (2 / (1 / ky[:-1] + 1 / ky[1:])).ravel()]
    )
    to_left, to_right = np.zeros((2, kx.size))
    to_left[index[:, 0]], to_right[index[:, -1]] = 2 * kx[:, 0], 2 * kx[:, -1]
    faces = np.arange(len(ends))
    difference = sparse.csr_array(
        (np.repeat([1.0, -1.0], len(ends)), (np.tile(faces, 2), np.concatenate([ends, others]))),
        shape=(len(ends), kx.size),
    )
    matrix = difference.T @ sparse.diags_array(across) @ difference + sparse.diags_array(to_left + to_right)
    factor, heads = splu(matrix.tocsc()), np.zeros(kx.size)
    for _ in range(3):  # in the form of fluxes, which a contrast does not spoil
        gain = to_left * (1 - heads) - to_right * heads - difference.T @ (across * (difference @ heads))
        heads += factor.solve(gain)
    return heads.reshape(kx.shape), to_right @ heads
