from designlab.cli import main

main()
