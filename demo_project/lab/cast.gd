extends RefCounted
## The characters in res://characters. Each is a model, NAME.glb, and its database, NAME.mmdb.

const FOLDER := "res://characters"
const FIRST := "mannequin"

## Metres a second. The KayKit characters take short steps.
const WALK_SPEEDS: Dictionary[String, float] = {
	"knight": 0.9, "knight_hands": 0.9, "barbarian": 1.0
}
## As in each character's profile.
const SCALES: Dictionary[String, float] = {"barbarian": 1.15}
## How much more room than the mannequin each needs, around it and in the picture.
const BULKS: Dictionary[String, float] = {"knight": 1.5, "knight_hands": 1.5, "barbarian": 1.7}
## KayKit's models hold all their weapons at once. These are put away.
const SPARE_PROPS: Array[String] = ["*_Offhand", "2H_*", "Badge_*", "Rectangle_*", "Spike_*", "Mug"]


static func baked() -> PackedStringArray:
	var names := PackedStringArray()
	if not DirAccess.dir_exists_absolute(FOLDER):
		return names
	for file in DirAccess.get_files_at(FOLDER):
		var character := file.get_basename()
		if file.get_extension() == "mmdb" and ResourceLoader.exists(_model_path(character)):
			names.insert(0 if character == FIRST else names.size(), character)
	return names


static func model(character: String) -> Node3D:
	var scene: Node3D = (load(_model_path(character)) as PackedScene).instantiate()
	scene.scale *= SCALES.get(character, 1.0)
	for pattern in SPARE_PROPS:
		for prop: Node3D in scene.find_children(pattern, "MeshInstance3D"):
			prop.hide()
	return scene


static func database(character: String) -> Resource:
	return load(FOLDER.path_join(character + ".mmdb"))


static func _model_path(character: String) -> String:
	return FOLDER.path_join(character + ".glb")
