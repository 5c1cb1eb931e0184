from umbrage.cli.app import main

main()
