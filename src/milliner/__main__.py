from milliner.cli import main

main()
