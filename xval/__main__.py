from xval.cli import main

main()
