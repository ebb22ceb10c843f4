@tool
extends "driver.gd"
## Edits the profile of the scene that set_up.gd saved, and what happens when files change.

const PROFILE := "res://motion/knight/knight.json"
const DATABASE := "res://motion/knight/knight.mmdb"
const REMARK := "// Tuned by hand.\n"

var dock: Node
var clips: Node


func run() -> void:
	if not EditorInterface.get_edited_scene_root():
		EditorInterface.open_scene_from_path("res://level.tscn")
	dock = motion.dock
	clips = dock.clips
	write(PROFILE, REMARK + read(PROFILE))
	dock.documents.follow_disk()
	await select(matcher())
	dock.make_visible()
	await baked()
	await edit_a_clip()
	await make_an_action()
	await edit_the_schema()
	await save_and_bake()
	await fail_and_cancel()
	await meet_a_changed_file()
	await change_the_scene()


func edit_a_clip() -> void:
	await pick("Walking_A")
	var skeleton: Skeleton3D = clips.player.preview.skeleton
	var player: AnimationPlayer = matcher().get_parent().find_child("AnimationPlayer")
	var clip := player.get_animation("Walking_A")
	var path := "Rig/Skeleton3D:lowerleg.l"
	var track := clip.find_track(path, Animation.TYPE_ROTATION_3D)
	var errors := []
	for time: float in [0.2, 0.7]:
		await click(clips.timeline, clips.timeline.point_of(-1, time))
		var shown := skeleton.get_bone_pose_rotation(skeleton.find_bone("lowerleg.l"))
		errors.append(shown.angle_to(clip.rotation_track_interpolate(track, time)))
	report("preview errors", errors)

	await pick("Running_A")
	var before := entry()
	await drag_lane("Trim", clips.timeline.duration, 0.6)
	report("trimmed", entry().get("end"))
	await key(KEY_Z, true)
	report("trim undone", entry() == before)
	await drag_lane("No Entry", 0.1, 0.3)
	await add("Tag...", "loud")
	await drag_lane("loud", 0, 0.2)
	clips.seek(0.4)
	await add("Event...", "puff")
	await drag_lane("puff", 0.4, 0.5)
	var step: Object = clips.timeline.lanes[lane("Left Foot")].spans[0]
	var at: Vector2 = clips.timeline.point_of(lane("Left Foot"), (step.start + step.end) / 2)
	await click(clips.timeline, at, MOUSE_BUTTON_RIGHT)
	await drag_lane("Left Foot", 0.3, 0.45)
	await shot("dock_clips")
	await click(control(clips, "Properties"))
	await type(control(clips.form, "Velocity"), "0, 0, 4")
	await shot("dock_clip_properties")
	await click(control(clips, "Properties"))


func make_an_action() -> void:
	await pick("Jump_Full_Short")
	await until(func() -> bool: return not clips.player.is_busy(), "the preview")
	report("previewed a clip that is left out", clips.player.facts.get("name"))
	await add("Clip to an Action...", "leap")
	await drag_lane("Protected", 0.1, 0.7)
	clips.seek(0.8)
	await add("Cancel Window...", "")
	clips.seek(0.55)
	await add("Event...", "hit")
	await shot("dock_action")
	for clip: String in ["Block_Hit", "Block_Attack"]:
		await pick(clip)
		await add("Clip to the End of a Combo...", "flurry")
	await pick("Blocking")
	await add("Clip as What an Action Holds...", "guard")
	for each: RefCounted in clips._clips.rows:
		if each.action == "guard":
			clips._choose(each)
	await add("Action to a Layer...", "top")


func edit_the_schema() -> void:
	dock.tabs.current_tab = 1
	await choose(dock.schema.add_menu.get_popup(), "Position")
	await type(control(dock.schema.form, "Times"), "0, 0.1")
	dock.schema.tree.get_root().get_child(5).select(0)
	await frames()
	control(dock.schema.form, "Weight").value = 5
	await shot("dock_schema")


func save_and_bake() -> void:
	report("saved before asking", "leap" in read(PROFILE))
	await key(KEY_S, true)
	await idle()
	await baked()
	report("saved profile", read(PROFILE))
	report("clips after saving", Array(matcher().database.get_clip_names()))
	for tab: int in [2, 3]:
		dock.tabs.current_tab = tab
		await shot("dock_" + dock.tabs.get_tab_title(tab).get_slice(" ", 0).to_lower())
	dock.tabs.current_tab = 0


func fail_and_cancel() -> void:
	var good := read(PROFILE)
	var database := FileAccess.get_md5(DATABASE)
	write(PROFILE, good.replace('"Running_A"', '"Runing_A"'))
	await baked()
	await shot("dock_failed")
	report("failed", [FileAccess.get_md5(DATABASE) == database, dock.notice.text, warnings()])

	write(PROFILE, good.replace('"scale": 1', '"scale": 1.5'))
	motion.baker.look_for_changes()
	var stages := []
	var note := func(_database: String, stage: String, _done: int, _total: int) -> void:
		stages.append(stage)
	motion.baker.progressed.connect(note)
	await until(func() -> bool: return "Preparing" in stages, "progress")
	motion.baker.progressed.disconnect(note)
	control(dock, "Cancel the Bake").pressed.emit()
	await baked()
	report("cancelled bake", [FileAccess.get_md5(DATABASE) == database, warnings()])
	write(PROFILE, good)
	# Running the game waits for the bake.
	EditorInterface.play_current_scene()
	EditorInterface.stop_playing_scene()
	dock.make_visible()
	report("mended", [FileAccess.get_md5(DATABASE) == database, dock.notice.text, warnings()])


func meet_a_changed_file() -> void:
	dock.documents.follow_disk()
	await pick("Idle")
	await add("Tag...", "mine")
	var theirs := read(PROFILE) + "// Theirs.\n"
	write(PROFILE, theirs)
	await click(control(dock, "Save"))
	await shot("dock_conflict")
	report("asked", [dock.documents.question.visible, read(PROFILE) == theirs])
	await click(control(dock.documents.question, "Reload"))
	await key(KEY_Z, true)
	report("reloaded", [dock.profile.document.text() == theirs, dock.documents.unsaved()])


func change_the_scene() -> void:
	await baked()
	var player: AnimationPlayer = matcher().get_parent().find_child("AnimationPlayer")
	player.get_animation("Idle").length = 0.5
	EditorInterface.save_scene()
	await idle()
	await baked()
	await pick("Idle")
	report("idle after an edit in the scene", clips.row.facts.end)


func matcher() -> Node:
	return EditorInterface.get_edited_scene_root().find_child("MotionMatcherNode")


func warnings() -> Array:
	return Array(matcher().get_problems())


func entry() -> Dictionary:
	return clips.row.entry.duplicate(true)


func pick(clip: String) -> void:
	clips.go_to(clip)
	await frames()


func lane(label: String) -> int:
	return clips.timeline.lanes.map(func(each: Object) -> String: return each.label).find(label)


func drag_lane(label: String, from: float, to: float) -> void:
	await frames()
	var timeline: Control = clips.timeline
	await drag(timeline, timeline.point_of(lane(label), from), timeline.point_of(lane(label), to))


func add(what: String, text: String) -> void:
	await choose(clips.add_menu.get_popup(), what)
	await type(clips.prompt.line, text)
