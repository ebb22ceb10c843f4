extends AnimatableBody3D
## Shuttles between where it starts and `travel` from there, and waits at each end.

@export var travel := Vector3(4, 0, 0)
@export var seconds := 3.5
@export var wait := 1.5


func _ready() -> void:
	var tween := create_tween().set_loops().set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	tween.set_trans(Tween.TRANS_SINE)
	for stop: Vector3 in [position + travel, position]:
		tween.tween_property(self, "position", stop, seconds).set_delay(wait)
