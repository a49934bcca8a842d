from webfunc.cli import main

main()
