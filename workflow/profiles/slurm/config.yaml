# Memory and time come from the rules and double with each retry. Add your site's account and partition:
# default-resources: {slurm_account: NAME, slurm_partition: NAME}
executor: slurm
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
