from playground.ui.page import main

main()
