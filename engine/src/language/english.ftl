### Every word that the engine shows to players. To translate the words, copy these messages into a language's own file.

## Players and their actions

ui-player = Player { $number }
ui-bot = Bot { $number }
action-menu = Menu
action-menu-confirm = Menu confirm
action-menu-back = Menu back
action-pause = Pause
ui-action-up = { $action } up
ui-action-left = { $action } left
ui-action-down = { $action } down
ui-action-right = { $action } right

## The lobby

ui-press-to-join = Press { $controls } to join
# A list of three controls is built from two of these messages: first `ui-list`, and then `ui-either`.
ui-list = { $others }, { $last }
ui-either = { $others } or { $last }
ui-free-seat = Free
ui-press-when-ready = { $control }: ready
ui-press-to-leave = { $control }: leave
ui-name = Name
ui-ready-button = Ready
ui-ready = Ready!

## The pause menu

ui-paused = Paused
ui-resume = Resume
ui-controls = Controls
ui-effects = Effects
ui-music = Music
ui-language = Language
ui-drop-out = Drop out
ui-quit = Quit
ui-quit-question = Quit the game?
ui-do-not-quit = No, go back
ui-do-quit = Yes, quit

## The display screen

ui-display = Display
ui-fullscreen = Full screen
ui-window-size = Window size
ui-vsync = Vsync
ui-quality = Quality
ui-quality-low = Low
ui-quality-medium = Medium
ui-quality-high = High

## The rebinding screen

ui-controls-of = { $name }: controls
ui-press-a-control = Press one...
ui-press-to-cancel = { $control } cancels
ui-reset = Reset
ui-done = Done

## The reconnection prompt

ui-disconnected = { $name }'s controller is disconnected
ui-press-to-reclaim = Press a button on a controller to play as { $name }
ui-press-to-drop = { $control }: go on without them

## Online play

online-title = Play online
online-join-tab = Join
online-host-tab = Host
online-none-nearby = No games found on this network
online-listing = { $name } at { $address } ({ $present } of { $machines })
online-address = Address
online-code = Code
online-join = Join the game
online-machines = Machines
online-host = Host a game
online-own-address = Address: { $address }
online-own-code = Code: { $code }
online-connecting = Connecting...
online-waiting = { $present } of { $machines } machines are here
online-back = Back
online-cancel = Cancel
online-stalled = Waiting for the other players...
online-bad-address = The address "{ $address }" cannot be used: { $cause }
online-unreadable = The game's files cannot be read: { $cause }
online-no-answer = No host answers at { $address }.
online-wrong-code = The host has another code.
online-other-game = The host and the guest have different games.
online-other-platform = The host and the guest have different platforms: { $host } and { $guest }.
online-other-build = The host and the guest have different builds of the game.
online-other-assets = The host and the guest have different assets.
online-full = The match is full.

## The on-screen keyboard

# Each line is a row, and each character is a key. Shift gives the capitals.
ui-keyboard =
    abcdefghij
    klmnopqrst
    uvwxyz-'.!
    1234567890

## Keys

control-up = Up
control-down = Down
control-left = Left
control-right = Right
control-space = Space
control-enter = Enter
control-esc = Esc
control-tab = Tab
control-backspace = Backspace
control-insert = Insert
control-delete = Delete
control-home = Home
control-end = End
control-page-up = Page up
control-page-down = Page down
control-caps-lock = Caps lock
control-pause = Pause
control-left-shift = Left Shift
control-right-shift = Right Shift
control-left-ctrl = Left Ctrl
control-right-ctrl = Right Ctrl
control-left-alt = Left Alt
control-right-alt = Right Alt
control-left-super = Left Super
control-right-super = Right Super
control-keypad-0 = Keypad 0
control-keypad-1 = Keypad 1
control-keypad-2 = Keypad 2
control-keypad-3 = Keypad 3
control-keypad-4 = Keypad 4
control-keypad-5 = Keypad 5
control-keypad-6 = Keypad 6
control-keypad-7 = Keypad 7
control-keypad-8 = Keypad 8
control-keypad-9 = Keypad 9
control-keypad-add = Keypad add
control-keypad-subtract = Keypad subtract
control-keypad-multiply = Keypad multiply
control-keypad-divide = Keypad divide
control-keypad-decimal = Keypad decimal
control-keypad-enter = Keypad enter
control-arrows = Arrows
control-keypad-8456 = Keypad 8456

## Mouse buttons

control-mouse = Mouse
control-left-click = Left click
control-right-click = Right click
control-middle-click = Middle click
control-back-click = Back click
control-forward-click = Forward click

## Gamepads

control-any-pad-button = a pad's button
control-cross = Cross
control-circle = Circle
control-square = Square
control-triangle = Triangle
control-view = View
control-share = Share
control-minus = Minus
control-menu = Menu
control-options = Options
control-plus = Plus
control-d-pad = D-pad
control-d-pad-up = D-pad up
control-d-pad-left = D-pad left
control-d-pad-down = D-pad down
control-d-pad-right = D-pad right
control-left-stick = Left stick
control-left-stick-up = Left stick up
control-left-stick-left = Left stick left
control-left-stick-down = Left stick down
control-left-stick-right = Left stick right
control-left-stick-press = Left stick press
control-right-stick = Right stick
control-right-stick-up = Right stick up
control-right-stick-left = Right stick left
control-right-stick-down = Right stick down
control-right-stick-right = Right stick right
control-right-stick-press = Right stick press
