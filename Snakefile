# The shipped config would otherwise be merged into the user's own.
if not workflow.configfiles:

    configfile: Path(workflow.basedir) / "config" / "config.yaml"


include: "workflow/Snakefile"


rule default:
    default_target: True
    input:
        rules.all.input,
