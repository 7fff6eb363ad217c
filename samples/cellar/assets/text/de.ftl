language-name = Deutsch

title = Der Keller
tagline = Holt die Laterne zurück
continue = Fortsetzen
continue-previous = Vom vorigen Spielstand fortsetzen
save-failed = Das Spiel konnte nicht gespeichert werden.
save-unusable = Der letzte Spielstand lässt sich nicht laden.
play = Spielen
quit = Beenden
switch-split = Teilung drehend oder fest

action-move = Laufen
action-attack = Angriff
action-use = Benutzen
action-bag = Tasche

hero = Figur
knight = Ritter
ranger = Jägerin
witch = Hexe
monk = Mönch

## The quest

find-key = Findet den Schlüssel im Keller
open-gate = Öffnet das Tor in der Gruft
find-lantern = Holt die Laterne
return = Bringt Odile die Laterne
lives = { $count ->
    [one] Letztes Leben
   *[other] { $count } Leben
}

talk = { $button } Reden
open = { $button } Öffnen
go-down = { $button } Hinabsteigen
go-up = { $button } Hinaufsteigen
found = Gefunden: { $icon } { $item }
locked = Verschlossen. Es fehlt ein { $icon }

keeper = Odile
keeper-1 = { $name }! Der Schleimkönig hat meine { $lantern } Laterne geraubt, und ohne sie bleibt das Gasthaus dunkel.
keeper-2 = Er hockt hinter dem Tor in der Gruft. Der { $key } Schlüssel liegt hier oben in einer Truhe, weit im Osten.
keeper-3 = Halte { $attack } zum Kämpfen, und öffne mit { $bag } deine Tasche. Trennt euch, wenn ihr euch traut.

won = Die Laterne ist zurück!
lost = Der Keller behält die Laterne
slain = { $count ->
    [one] Ein Ungeheuer
   *[other] { $count } Ungeheuer
}
again = Noch einmal
leave = Zum Titel

## The bag

supplies = Vorräte
treasures = Schätze
nothing = Noch leer
bag-hint = { $use } Benutzen   { $close } Schließen
potion = Heiltrank
    .effect = Heilt alle Wunden.
bread = Brot
    .effect = Heilt zwei Herzen.
bomb = Bombe
    .effect = Trifft alle Ungeheuer ringsum.
boots = Flügelstiefel
    .effect = Machen dich für immer flinker.
key = Eisenschlüssel
    .effect = Öffnet das Tor in der Gruft.
lantern = Laterne
    .effect = Odile will sie zurück.

## Players and their actions

ui-player = Spieler { $number }
ui-bot = Bot { $number }
action-menu = Menü
action-menu-confirm = Bestätigen
action-menu-back = Zurück
action-pause = Pause
ui-action-up = { $action }: hoch
ui-action-left = { $action }: links
ui-action-down = { $action }: runter
ui-action-right = { $action }: rechts

## The lobby

ui-press-to-join = Mitspielen mit { $controls }
ui-list = { $others }, { $last }
ui-either = { $others } oder { $last }
ui-free-seat = Frei
ui-press-when-ready = { $control }: bereit
ui-press-to-leave = { $control }: gehen
ui-name = Name
ui-ready-button = Bereit
ui-ready = Bereit!

## The pause menu

ui-paused = Pause
ui-resume = Weiter
ui-controls = Steuerung
ui-effects = Geräusche
ui-music = Musik
ui-language = Sprache
ui-drop-out = Aussteigen
ui-quit = Beenden
ui-quit-question = Das Spiel beenden?
ui-do-not-quit = Nein, zurück
ui-do-quit = Ja, beenden

## The display screen

ui-display = Anzeige
ui-fullscreen = Vollbild
ui-window-size = Fenstergröße
ui-vsync = Vsync
ui-quality = Qualität
ui-quality-low = Niedrig
ui-quality-medium = Mittel
ui-quality-high = Hoch

## The rebinding screen

ui-controls-of = { $name }: Steuerung
ui-press-a-control = Taste drücken …
ui-press-to-cancel = { $control } bricht ab
ui-reset = Zurücksetzen
ui-done = Fertig

## The reconnection prompt

ui-disconnected = Der Controller von { $name } ist getrennt
ui-press-to-reclaim = Drücke eine Taste am Controller, um als { $name } zu spielen
ui-press-to-drop = { $control }: ohne diese Person weiterspielen

## Online play

online-title = Online spielen
online-join-tab = Beitreten
online-host-tab = Eröffnen
online-none-nearby = Keine Spiele in diesem Netzwerk gefunden
online-listing = { $name } unter { $address } ({ $present } von { $machines })
online-address = Adresse
online-code = Code
online-join = Dem Spiel beitreten
online-machines = Rechner
online-host = Ein Spiel eröffnen
online-own-address = Adresse: { $address }
online-own-code = Code: { $code }
online-connecting = Verbindung wird aufgebaut...
online-waiting = { $present } von { $machines } Rechnern sind da
online-back = Zurück
online-cancel = Abbrechen
online-stalled = Warten auf die anderen...
online-bad-address = Die Adresse „{ $address }“ lässt sich nicht verwenden: { $cause }
online-unreadable = Die Dateien des Spiels lassen sich nicht lesen: { $cause }
online-no-answer = Unter { $address } antwortet kein Gastgeber.
online-wrong-code = Der Gastgeber hat einen anderen Code.
online-other-game = Gastgeber und Gast haben verschiedene Spiele.
online-other-platform = Gastgeber und Gast haben verschiedene Plattformen: { $host } und { $guest }.
online-other-build = Gastgeber und Gast haben verschiedene Versionen des Spiels.
online-other-assets = Gastgeber und Gast haben verschiedene Spieldateien.
online-full = Das Spiel ist voll.

## The on-screen keyboard

ui-keyboard =
    abcdefghij
    klmnopqrst
    uvwxyzäöüß
    1234567890

## Keys

control-up = Hoch
control-down = Runter
control-left = Links
control-right = Rechts
control-space = Leertaste
control-enter = Eingabe
control-esc = Esc
control-tab = Tab
control-backspace = Rücktaste
control-insert = Einfg
control-delete = Entf
control-home = Pos1
control-end = Ende
control-page-up = Bild auf
control-page-down = Bild ab
control-caps-lock = Feststelltaste
control-pause = Pause
control-left-shift = Umschalt links
control-right-shift = Umschalt rechts
control-left-ctrl = Strg links
control-right-ctrl = Strg rechts
control-left-alt = Alt links
control-right-alt = Alt rechts
control-left-super = Super links
control-right-super = Super rechts
control-keypad-0 = Num 0
control-keypad-1 = Num 1
control-keypad-2 = Num 2
control-keypad-3 = Num 3
control-keypad-4 = Num 4
control-keypad-5 = Num 5
control-keypad-6 = Num 6
control-keypad-7 = Num 7
control-keypad-8 = Num 8
control-keypad-9 = Num 9
control-keypad-add = Num +
control-keypad-subtract = Num −
control-keypad-multiply = Num ×
control-keypad-divide = Num ÷
control-keypad-decimal = Num ,
control-keypad-enter = Num Eingabe
control-arrows = Pfeile
control-keypad-8456 = Num 8456

## Mouse buttons

control-mouse = Maus
control-left-click = Linksklick
control-right-click = Rechtsklick
control-middle-click = Mittelklick
control-back-click = Maus zurück
control-forward-click = Maus vor

## Gamepads

control-any-pad-button = einer Controller-Taste
control-cross = Kreuz
control-circle = Kreis
control-square = Quadrat
control-triangle = Dreieck
control-view = Ansicht
control-share = Share
control-minus = Minus
control-menu = Menü
control-options = Options
control-plus = Plus
control-d-pad = Steuerkreuz
control-d-pad-up = Steuerkreuz hoch
control-d-pad-left = Steuerkreuz links
control-d-pad-down = Steuerkreuz runter
control-d-pad-right = Steuerkreuz rechts
control-left-stick = Linker Stick
control-left-stick-up = Linker Stick hoch
control-left-stick-left = Linker Stick links
control-left-stick-down = Linker Stick runter
control-left-stick-right = Linker Stick rechts
control-left-stick-press = Linker Stick drücken
control-right-stick = Rechter Stick
control-right-stick-up = Rechter Stick hoch
control-right-stick-left = Rechter Stick links
control-right-stick-down = Rechter Stick runter
control-right-stick-right = Rechter Stick rechts
control-right-stick-press = Rechter Stick drücken
