# For any scheduler: replace the three commands, which are Slurm's. See docs/cluster.md.
executor: cluster-generic
cluster-generic-submit-cmd: >-
  mkdir -p logs/cluster &&
  sbatch --parsable --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
  --output=logs/cluster/%j.log
# Without a status command, a job that the scheduler kills would be waited for forever.
cluster-generic-status-cmd: >-
  sh -c 'case $(squeue --noheader --states=all --format=%T --jobs "${0%;*}") in
  COMPLETED|"") echo success;; PENDING|CONFIGURING|RUNNING|COMPLETING|SUSPENDED|REQUEUED) echo running;; *) echo failed;; esac'
cluster-generic-cancel-cmd: scancel
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60
rerun-incomplete: true
keep-going: true
# Jobs of a few seconds share a submission.
groups: {fit_scenario: scenarios, select_genes: lists}
group-components: {scenarios: 8, lists: 20}
