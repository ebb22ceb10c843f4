extends Node
## The game's end of the editor's debugger tab. Until the tab picks a character it only listens.

const Commands := preload("commands.gd")

var _debugger: Node
var _is_ours := false
var _was_enabled := false


func _enter_tree() -> void:
	EngineDebugger.register_message_capture("motion_match", _capture)
	_send_matchers()


func _exit_tree() -> void:
	EngineDebugger.unregister_message_capture("motion_match")


func _capture(message: String, data: Array) -> bool:
	# Messages may arrive in the middle of a script, or at a breakpoint.
	_answer.call_deferred(message, data)
	return true


func _answer(message: String, data: Array) -> void:
	if message == "list":
		_send_matchers()
	elif message == "watch":
		_watch(instance_from_id(data[0]) as Node)
	elif message == "command" and is_instance_valid(_debugger):
		var notice := Commands.run(_debugger, data[0], data[1])
		if notice:
			EngineDebugger.send_message("motion_match:notice", [notice])


func _all(type: String) -> Array[Node]:
	return get_tree().root.find_children("*", type, true, false)


func _send_matchers() -> void:
	var paths := {}
	for matcher in _all("MotionMatcherNode"):
		paths[matcher.get_instance_id()] = String(matcher.get_path()).trim_prefix("/root/")
	EngineDebugger.send_message("motion_match:matchers", [paths])


## A character has one recorder, so a debugger that the game has put on it is shared.
func _watch(matcher: Node) -> void:
	_stop_watching()
	if not matcher:
		return
	for debugger in _all("MotionDebugger"):
		if debugger.get_watched() == matcher and not debugger.is_queued_for_deletion():
			_debugger = debugger
	_is_ours = _debugger == null
	if _is_ours:
		_debugger = ClassDB.instantiate("MotionDebugger")
		_debugger.show_panel = false
		add_child(_debugger)
		_debugger.matcher = matcher
	_was_enabled = _debugger.enabled
	_debugger.enabled = true
	_debugger.reported.connect(_send_report)


func _stop_watching() -> void:
	if is_instance_valid(_debugger):
		_debugger.reported.disconnect(_send_report)
		_debugger.resume()
		_debugger.enabled = _was_enabled and not _is_ours
		if _is_ours:
			_debugger.queue_free()
	_debugger = null


func _send_report(json: String) -> void:
	EngineDebugger.send_message("motion_match:report", [json])
