# For any scheduler: replace the three commands, which are Slurm's. See docs/reference/clusters.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p logs/cluster &&
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=logs/cluster/%j.log
# Without a status command, a job that the scheduler kills would be waited for forever. No answer is no verdict;
# for a job that Slurm has forgotten, "success" makes Snakemake judge by the job's files.
# Snakemake first tries the command as a file name, so it must stay under 256 characters.
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue -h -t all -o %T -j "${0%;*}" 2>&1 || echo down) in
  COMPLETED|""|*"Invalid job id"*) echo success;;
  FAILED|*_FAIL|CANCELLED|TIMEOUT|DEADLINE|OUT_OF_MEMORY|PREEMPTED|REVOKED) echo failed;; *) echo running;; esac'
cluster-generic-cancel-cmd: scancel
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60
rerun-incomplete: true
keep-going: true
# Jobs of a few seconds share a submission. With one core they run in turn, and ask for the memory of one.
cores: 1
groups: {fit_scenario: scenarios}
group-components: {scenarios: 8}
