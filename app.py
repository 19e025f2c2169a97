from playground.app.page import main

main()
