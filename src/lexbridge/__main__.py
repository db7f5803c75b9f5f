from lexbridge.cli.main import run

run()
