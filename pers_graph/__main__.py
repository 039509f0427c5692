from pers_graph.cli import main

main()
