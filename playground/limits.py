"""How much the playground takes on. docs/limits.md lists these for users."""

SERVER_MEGABYTES = 690  # as the smallest host allows, unless PLAYGROUND_MEGABYTES says otherwise
FILE_MEGABYTES = 20
UNPACKED_MEGABYTES = 200
PROJECT_MEGABYTES = 64  # a project carries uploaded tables
ROWS = 200_000
COLUMNS = 1_000
CELLS = 10_500_000  # as many as a text file of the largest size can hold
INPUTS = 50
LEVELS = 30  # of a category
FEATURES = 200
CLASSES = 10
LARGEST_NUMBER = 1e100

DRAWN_POINTS = 5_000
DRAWN_CLASSES = 6
SHOWN_POINTS = 5_000
SHOWN_COUNTS = 500
LINK_CHARACTERS = 2_000
PINS = 3
LEGS = 50  # times that "Train more" can be used on one run

HIDDEN_LAYERS = 6
UNITS = 16
LANDMARKS = 6
NEWTON_NETWORK_WEIGHTS = 100
HAND_WEIGHTS = 12

FORMULAS = 6
FORMULA_CHARACTERS = 120
FORMULA_DEPTH = 12  # operations within each other

LESSON_MEGABYTES = 2
LESSON_STEPS = 30
LESSON_CHARACTERS = 5_000  # in one field
OWN_LESSONS = 8  # that a browser keeps
HOMEWORK_LESSONS = 40
HOMEWORK_MEGABYTES = 5
NAME_CHARACTERS = 80  # of a student, or of a homework
WRITTEN_CHARACTERS = 2_000
HAND_INS = 300
HAND_IN_MEGABYTES = 2
MARKED_MEGABYTES = 60  # of all that is marked at once, unpacked
ZIP_ENTRIES = 3_000

ROOMS = 30  # in one process
STUDENTS = 200  # in one room
POINTS_EACH = 10  # on a class's shared plot
ROOM_IDLE_HOURS = 3
