extends Node
## Plays a scripted stick through the input actions, prints what the matcher chose, and quits.

## What each leg is called, its seconds, and the actions that it holds.
const LEGS: Array[Array] = [
	["idle", 0.5, []],
	["walk", 2.5, [&"move_back"]],
	["run", 2.0, [&"move_back", &"run"]],
	["turn", 1.5, [&"move_left", &"run"]],
	["stop", 2.5, []],
]


func _ready() -> void:
	for leg in LEGS:
		print("stick: ", leg[0])
		for action: StringName in leg[2]:
			Input.action_press(action)
		await get_tree().create_timer(leg[1]).timeout
		for action: StringName in leg[2]:
			Input.action_release(action)
	get_tree().quit()


func print_switch(clip: String, time: float, cost: float) -> void:
	print("  %s from %.2f s, cost %.1f" % [clip, time, cost])
