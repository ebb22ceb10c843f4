extends Node3D
## Five thousand people cross a town. The script only gives a new goal to each that arrives.

const Cast := preload("res://lab/cast.gd")
const Streets := preload("res://town/streets.gd")

@export var count := 1000 if OS.has_feature("web") else 5000

## A MotionCrowd3D. It is not typed so, because the editor reads this script before set-up too.
var crowd: Node3D = ClassDB.instantiate("MotionCrowd3D")


func _ready() -> void:
	var floor_of_the_lab: Node = $Outdoors/Floor
	floor_of_the_lab.free()
	crowd.database = Cast.database(Cast.FIRST)
	crowd.model = Cast.scene(Cast.FIRST)
	crowd.count = count
	crowd.threads = clampi(OS.get_processor_count() - 1, 1, 8)
	crowd.ground_mask = 1
	crowd.avoidance_radius = 0.28
	crowd.reduced_distance = 25.0
	crowd.far_distance = 50.0
	crowd.reduce_when_unseen = true
	add_child(crowd)
	for index in count:
		crowd.place(index, Streets.crossing(), randf() * TAU)
		crowd.set_goal(index, Streets.crossing())


func _process(_delta: float) -> void:
	for index: int in crowd.get_events("arrived"):
		crowd.set_goal(index, Streets.crossing())
	if Engine.get_process_frames() % 30 == 29:
		var milliseconds: float = Performance.get_custom_monitor("Motion Match/Crowds, ms")
		(%Figures as Label).text = "%d people, %.1f ms a frame" % [count, milliseconds]
