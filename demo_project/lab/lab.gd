extends Node3D
## The 3D demo. After `--` on the command line it takes `--character=NAME` and `--autoplay`.

const Autoplay := preload("res://lab/autoplay.gd")
const Cast := preload("res://lab/cast.gd")
const Features := preload("res://lab/features.gd")
const OrbitCamera := preload("res://lab/orbit_camera.gd")
const Player := preload("res://lab/player.gd")
const Readout := preload("res://lab/readout.gd")

var _characters := Cast.baked()

@onready var _player: Player = $Player
@onready var _start := _player.position
@onready var _orbit: OrbitCamera = $Orbit
@onready var _choice: OptionButton = %Character
@onready var _features: Features = %Features
@onready var _readout: Readout = %Readout


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	var first := 0
	for index in _characters.size():
		_choice.add_item(_characters[index].capitalize())
		if "--character=" + _characters[index] in arguments:
			first = index
	_choice.item_selected.connect(_choose)
	_choose(first)
	# With no display nobody is playing, unless a script of their own runs this scene.
	var scripted: bool = get_tree().get_script() != null
	var unattended := DisplayServer.get_name() == "headless" and not scripted
	if unattended or "--autoplay" in arguments:
		print("character: ", _characters[first])
		var autoplay := Autoplay.new()
		_readout.switched.connect(autoplay.print_switch)
		add_child(autoplay)


func _exit_tree() -> void:
	Engine.time_scale = 1.0


func _physics_process(_delta: float) -> void:
	if _player.position.y < -10:
		_player.teleport(_start)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_character"):
		_choose((_choice.selected + 1) % _characters.size())
	elif event.is_action_pressed("restart"):
		_player.teleport(_start)
	elif event.is_action_pressed("slow_motion"):
		Engine.time_scale = 0.25 if Engine.time_scale == 1.0 else 1.0


func _choose(index: int) -> void:
	_choice.select(index)
	_player.become(_characters[index])
	_orbit.framing = Cast.BULKS.get(_characters[index], 1.0)
	_features.control(_player.matcher)
