language-name = English

title = Cellar
tagline = Bring the lantern back
continue = Continue
continue-previous = Continue from the save before
save-failed = The game could not be saved.
save-unusable = The last save cannot be loaded.
play = Play
quit = Quit
switch-split = Turning or fixed split

hero = Hero
knight = Knight
ranger = Ranger
witch = Witch
monk = Monk

## The quest

find-key = Find the key in the cellar
open-gate = Open the gate in the crypt
find-lantern = Take the lantern
return = Bring the lantern to Odile
lives = { $count ->
    [one] Last life
   *[other] { $count } lives
}

talk = { $button } Talk
open = { $button } Open
go-down = { $button } Go down
go-up = { $button } Go up
found = Found: { $icon } { $item }
locked = Locked. It needs a { $icon }

keeper = Odile
keeper-1 = { $name }! The Slime King has taken my { $lantern } lantern, and the inn is dark without it.
keeper-2 = He sits behind the gate in the crypt. I left the { $key } key in a chest up here, far to the east.
keeper-3 = Hold { $attack } to fight, and press { $bag } to look in your bag. Split up if you dare.

won = The lantern is home!
lost = The cellar keeps its lantern
slain = { $count ->
    [one] One monster
   *[other] { $count } monsters
}
again = Again
leave = To the title

## The bag

supplies = Supplies
treasures = Treasures
nothing = Nothing here yet
bag-hint = { $use } Use   { $close } Close
potion = Potion
    .effect = Heals all wounds.
bread = Bread
    .effect = Heals two hearts.
bomb = Bomb
    .effect = Hurts every monster nearby.
boots = Winged boots
    .effect = Make you quicker for good.
key = Iron key
    .effect = Opens the gate in the crypt.
lantern = Lantern
    .effect = Odile wants it back.
