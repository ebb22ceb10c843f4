@tool
## Reaches into parsed JSON, whatever a file holds. A path is an Array of keys and indices.


static func at(value: Variant, path: Array, fallback: Variant = null) -> Variant:
	for step: Variant in path:
		if value is Dictionary and value.has(step):
			value = value[step]
		elif value is Array and step is int and step < value.size():
			value = value[step]
		else:
			return fallback
	var both_numbers := is_number(value) and is_number(fallback)
	return (
		value if fallback == null or typeof(value) == typeof(fallback) or both_numbers else fallback
	)


## Makes any objects that are missing on the way. Null removes the key or the item.
static func put(root: Variant, path: Array, value: Variant) -> void:
	var parent: Variant = root
	for step: Variant in path.slice(0, -1):
		if parent is Dictionary and typeof(parent.get(step)) not in [TYPE_DICTIONARY, TYPE_ARRAY]:
			parent[step] = {}
		parent = parent[step]
	if value != null:
		parent[path[-1]] = value
	elif parent is Array:
		parent.remove_at(path[-1])
	else:
		parent.erase(path[-1])


## A list, where the format lets one item stand for a list of it.
static func listed(value: Variant) -> Array:
	return value if value is Array else ([] if value == null else [value])


## An object, where the format lets a string stand for one with just that field.
static func spelt_out(value: Variant, field: String) -> Dictionary:
	return value if value is Dictionary else ({} if value == null else {field: value})


static func is_number(value: Variant) -> bool:
	return value is float or value is int


## As a person would type it.
static func text_of(value: Variant) -> String:
	if value is Array:
		return ", ".join(value.map(text_of))
	if value is Dictionary:
		return ", ".join(
			value.keys().map(func(key: Variant) -> String: return _pair(key, value[key]))
		)
	if value is float:
		return String.num(value, 4).trim_suffix(".0")
	return "" if value == null else str(value)


static func _pair(key: Variant, value: Variant) -> String:
	return "%s = %s" % [key, text_of(value)]
