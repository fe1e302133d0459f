usage:
  mandatory-flags:
    desc: The workflow reads its config with the survsieve library, so install that beside Snakemake first.
    flags: ""
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
