extends SceneTree
## Plays the clips of the imported scenes named on the command line, and saves where bones go.

const FRACTIONS: Array[float] = [0.0, 0.2, 0.5, 0.8]


func _initialize() -> void:
	await process_frame
	var report := {}
	for file in OS.get_cmdline_user_args():
		report[file] = _play(load("res://" + file))
	FileAccess.open("res://played.json", FileAccess.WRITE).store_string(JSON.stringify(report))
	quit()


func _play(imported: PackedScene) -> Dictionary:
	var scene := imported.instantiate()
	root.add_child(scene)
	var skeletons := scene.find_children("*", "Skeleton3D", true, false)
	var player: AnimationPlayer = scene.find_child("AnimationPlayer")
	var result := {"rest": _positions(scene, skeletons), "clips": {}, "skinned_vertices": 0}
	for mesh: MeshInstance3D in scene.find_children("*", "MeshInstance3D", true, false):
		if mesh.skin != null:
			result["skinned_vertices"] += mesh.mesh.get_faces().size()
	for clip in player.get_animation_list() if player else PackedStringArray():
		var length := player.get_animation(clip).length
		var frames := []
		player.play(clip, 0.0)
		for fraction in FRACTIONS:
			var time := floorf(length * fraction * 30.0) / 30.0
			player.seek(time, true)
			frames.append({"time": time, "positions": _positions(scene, skeletons)})
		result["clips"][clip] = {"length": length, "frames": frames}
	scene.free()
	return result


func _positions(scene: Node, skeletons: Array[Node]) -> Dictionary:
	var positions := {}
	for skeleton: Skeleton3D in skeletons:
		for bone in skeleton.get_bone_count():
			var at := skeleton.global_transform * skeleton.get_bone_global_pose(bone).origin
			positions[skeleton.get_bone_name(bone)] = [at.x, at.y, at.z]
	if skeletons.is_empty():
		for node: Node3D in scene.find_children("*", "Node3D", true, false):
			var at := node.global_position
			positions[node.name] = [at.x, at.y, at.z]
	return positions
