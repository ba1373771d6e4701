#!/usr/bin/env bash
# A SLURM job that stops at a checkpoint before its time is up, requeues itself, and resumes.
#
#   sbatch --ntasks=8 --gpus-per-task=1 --time=4:00:00 duet.slurm run CASE [FLAGS]
#
# DUET names the program, DUET_LAUNCHER what starts its ranks, and DUET_MAX_RESTARTS how often to requeue.
#
#SBATCH --job-name=duet
#SBATCH --signal=B:USR1@300
#SBATCH --requeue
#SBATCH --open-mode=append
set -uo pipefail

say() { printf 'duet.slurm: %s\n' "$*" >&2; }

if (($# == 0)); then
    say "usage: sbatch [OPTIONS] duet.slurm run CASE [FLAGS]"
    exit 2
fi
# Not --kill-on-bad-exit: srun would report a rank that it killed on its way out, instead of rank 0's status.
read -ra launcher <<<"${DUET_LAUNCHER-srun --wait=60}"
restarts=${SLURM_RESTART_COUNT:-0} most_restarts=${DUET_MAX_RESTARTS:-100}

# A requeued job must not throw away what it has done.
arguments=()
for argument in "$@"; do
    [[ $argument == --overwrite ]] && ((restarts > 0)) || arguments+=("$argument")
done

# Launchers pass SIGUSR1 on, but answer SIGTERM by killing their ranks.
job='' warned=0 ended=0
ask_to_stop() { [[ -z $job ]] || kill -USR1 "$job" 2>/dev/null; }
trap 'warned=1; ask_to_stop' USR1
trap 'ended=1; ask_to_stop' TERM

"${launcher[@]}" "${DUET:-duet}" "${arguments[@]}" &
job=$!
((warned || ended)) && ask_to_stop

# A trap ends a wait, so only the last one has the job's status.
while kill -0 "$job" 2>/dev/null; do wait "$job"; done
wait "$job"
status=$?

# Until the first step there is nothing to save, and SIGUSR1 just ends the program.
((warned && status == 128 + $(kill -l USR1))) && status=5

# SIGTERM comes from scancel or from pre-emption, and then it is for SLURM to requeue or not.
if ((status == 5 && !ended)); then
    if ((restarts < most_restarts)); then
        say "requeueing job $SLURM_JOB_ID"
        scontrol requeue "$SLURM_JOB_ID" || say "could not requeue. Submit the same job again, without --overwrite."
    else
        say "not requeueing after $restarts restarts. Submit the same job again, without --overwrite."
    fi
fi
exit "$status"
