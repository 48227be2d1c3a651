from ladderkit.cli import main

main(prog_name="ladderkit")
