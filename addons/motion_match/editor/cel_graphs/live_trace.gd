@tool
extends EditorDebuggerPlugin
## Asks the running game what a graph is doing. nodes/cels/live_trace.py answers.

const PREFIX := "motion_match_cels"
const INTERVAL_MSEC := 50
const PATIENCE_MSEC := 1000

## The last answer: empty unless a node in the game plays the graph.
var answer := {}
var _listening := {}
var _asked_at := 0
var _waiting := false


func _has_capture(prefix: String) -> bool:
	return prefix == PREFIX


func _capture(message: String, data: Array, session: int) -> bool:
	if message == PREFIX + ":listening":
		_listening[session] = true
	else:
		answer = data[0]
		_waiting = false
	return true


## Call it every frame. `node` is a path in the game, or empty for the first that plays the graph.
func ask(path: String, graph: String, node: String) -> void:
	for session: int in _listening.keys():
		if not get_session(session).is_active():
			_listening.erase(session)
	var waited := Time.get_ticks_msec() - _asked_at
	if _listening.is_empty():
		answer = {}
	elif waited > (PATIENCE_MSEC if _waiting else INTERVAL_MSEC):
		var session := get_session(_listening.keys()[0])
		_asked_at += waited
		_waiting = not session.is_breaked()
		if _waiting:
			session.send_message(PREFIX + ":ask", [path, graph, node])


func reload_art(path: String) -> void:
	for session: int in _listening:
		if get_session(session).is_active():
			get_session(session).send_message(PREFIX + ":reload_art", [path])
