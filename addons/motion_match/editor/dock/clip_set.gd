@tool
extends RefCounted
## The animation set as a list of rows, joined with what the last bake found out about each.

const Json := preload("../widgets/json.gd")
const Profile := preload("profile.gd")
const LISTS := ["combo", "clips"]


class Row:
	var label: String
	## Where the entry is in the set. Empty if the set does not name this clip.
	var path := []
	var entry := {}
	## The action that it belongs to.
	var action := ""
	var used := true
	## Empty until it has been baked.
	var facts := {}
	var source := {}

	## Tells rows apart across edits.
	func id() -> String:
		return JSON.stringify([action, path, label])

	func duration() -> float:
		return source.get("duration", facts.get("duration", 0.0))


var rows: Array[Row] = []
var _profile: Profile
var _set: Dictionary


func _init(profile: Profile) -> void:
	_profile = profile
	_set = profile.part("animations")
	var listed: Array = Json.at(_set, ["clips"], [])
	for index in listed.size():
		_add_entry(listed[index], ["clips", index], "")
	var locomotion := rows.map(func(row: Row) -> Dictionary: return row.source)
	for name: String in Json.at(_set, ["actions"], {}):
		_add_action(name, _action(name))
	var named := rows.map(func(row: Row) -> Dictionary: return row.source)
	var chosen := {}
	for facts: Dictionary in profile.report.get("clips", []):
		if not facts.listed and _chooses_clips():
			chosen[int(facts.source)] = facts
	var sources: Array = profile.report.get("sources", [])
	for index in sources.size():
		if sources[index] not in (locomotion if chosen.has(index) else named):
			_add_source(sources[index], chosen.get(index, {}))


func change(row: Row, action: String, entry: Dictionary) -> void:
	var path := _list(row)
	var bare: bool = entry.keys() == ["clip"] and Json.at(_set, path) is String
	Json.put(_set, path, entry.clip if bare else entry)
	_commit(action)


func set_used(row: Row, used: bool) -> void:
	if used:
		_list(row)
	elif row.action:
		_remove_move(row)
	elif row.source.is_empty():
		# No bake has found this clip, so "files" is not known to bring it back.
		Json.put(_set, row.path, null)
	else:
		# What "files" brings in cannot be refused one clip at a time, so the rest is listed instead.
		for other in rows:
			if other.used and other.path.is_empty() and other != row:
				_list(other)
		_set.erase("files")
		_set.get_or_add("clips", [])
		if row.path:
			Json.put(_set, row.path, null)
	_commit("Use Clip" if used else "Leave Out Clip")


func add_files(paths: PackedStringArray) -> void:
	var files := Json.listed(_set.get("files"))
	if files.is_empty() and not _set.has("clips") and _profile.document.data.has("model"):
		files = [_profile.document.data.model]
	_set.files = files + Array(paths).filter(func(path: String) -> bool: return path not in files)
	_commit("Add Animation Files")


## Adds the clip to an action's "clips", "combo", "hold" or "leave". A new action is made.
func add_to_action(row: Row, name: String, field: String) -> void:
	var action := _action(name)
	var entry: Dictionary = row.source.get("entry", row.entry)
	if field == "combo" and not action.has("combo"):  # What it played so far opens the combo.
		action.combo = Json.listed(action.get("clips"))
		action.erase("clips")
	action[field] = Json.listed(action.get(field)) + [entry] if field in LISTS else entry
	Json.put(_set, ["actions", name], action)
	_commit("Add Clip to Action")


## Puts the row's action on a layer. A new one has the upper body.
func put_on_layer(row: Row, name: String) -> void:
	if name not in layers():
		var bones: Array = _profile.report.get("bones", [])
		Json.put(_set, ["layers", name], {"bones": ["spine" if "spine" in bones else "hips"]})
	change_action(row, "layer", name)


## Empty if the row's action is on none.
func layer_of(row: Row) -> Dictionary:
	var name: String = Json.at(action_of(row), ["layer"], "")
	return Json.spelt_out(Json.at(_set, ["layers", name]), "bones")


func change_layer(row: Row, key: String, value: Variant) -> void:
	var layer := layer_of(row)
	Json.put(layer, [key], value)
	Json.put(_set, ["layers", action_of(row).layer], layer)
	_commit("Set Layer's " + key.capitalize())


func action_of(row: Row) -> Dictionary:
	return _action(row.action)


func change_action(row: Row, key: String, value: Variant) -> void:
	_set.actions[row.action] = _action(row.action)
	Json.put(_set, ["actions", row.action, key], value)
	_commit("Set Action's " + key.capitalize())


func layers() -> Array:
	return Json.at(_set, ["layers"], {}).keys()


func _commit(action: String) -> void:
	_profile.edit("animations", action, _set)


func _chooses_clips() -> bool:
	return _set.has("files") or not _set.has("clips")


## Makes sure that the set has an entry for the row, in full form, and returns where.
func _list(row: Row) -> Array:
	if row.action:
		var action := _action(row.action)
		if row.path[2] in LISTS:
			action[row.path[2]] = Json.listed(action[row.path[2]])
		_set.actions[row.action] = action
	if row.path:
		return row.path
	if not _set.has("clips") and not _set.has("files") and _profile.document.data.has("model"):
		_set.files = [_profile.report.model_as_written]
	_set.clips = Json.at(_set, ["clips"], []) + [row.entry.duplicate()]
	return ["clips", _set.clips.size() - 1]


func _remove_move(row: Row) -> void:
	Json.put(_set, _list(row), null)
	if rows.filter(func(other: Row) -> bool: return other.action == row.action).size() == 1:
		_set.actions.erase(row.action)


func _action(name: String) -> Dictionary:
	return Json.spelt_out(Json.at(_set, ["actions", name]), "clips")


func _add_action(name: String, action: Dictionary) -> void:
	for field: String in LISTS:
		var moves := Json.listed(action.get(field))
		for index in moves.size():
			_add_entry(moves[index], ["actions", name, field, index], name)
	for field: String in ["hold", "leave"]:
		if action.get(field) != null:
			_add_entry(action[field], ["actions", name, field], name)


func _add_entry(written: Variant, path: Array, action: String) -> void:
	var row := Row.new()
	row.path = path
	row.action = action
	row.entry = Json.spelt_out(written, "clip").duplicate(true)
	var key := _key(row.entry)
	row.source = _source_of(key)
	var most := 0
	for facts: Dictionary in _profile.report.get("clips", []) if row.source else []:
		if is_same(_profile.report.sources[facts.source], row.source):
			var same_start := is_equal_approx(facts.start, Json.at(row.entry, ["start"], 0.0))
			var likeness := 1 + 2 * int(facts.key[2] == key[2]) + int(same_start)
			row.facts = facts if likeness > most else row.facts
			most = maxi(most, likeness)
	row.label = (
		key[2] if key[2] else row.source.get("name", key[1] if key[1] else key[0].get_file())
	)
	rows.append(row)


## The last bake knows how the set spelt each clip then, and how a new entry would spell it.
func _source_of(key: Array) -> Dictionary:
	for facts: Dictionary in _profile.report.get("clips", []):
		if facts.listed and facts.key.slice(0, 2) == key.slice(0, 2):
			return _profile.report.sources[facts.source]
	for source: Dictionary in _profile.report.get("sources", []):
		if _key(source.entry).slice(0, 2) == key.slice(0, 2):
			return source
	return {}


func _add_source(source: Dictionary, facts: Dictionary) -> void:
	var row := Row.new()
	row.label = source.name
	row.entry = source.entry.duplicate()
	row.source = source
	row.facts = facts
	row.used = not facts.is_empty()
	rows.append(row)


func _key(entry: Dictionary) -> Array:
	var file: String = Json.at(entry, ["file"], "")
	return [file.replace("\\", "/"), Json.at(entry, ["clip"], ""), Json.at(entry, ["name"], "")]
