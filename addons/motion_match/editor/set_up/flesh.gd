@tool
## Some of the vertices that each bone carries. They show a bake where a leg with no foot ends.

const PER_SURFACE := 1500


## Each is a bone's number in `numbers` and a place in that bone's space.
static func points(skeleton: Node3D, numbers: Dictionary) -> Array:
	var found := []
	for mesh: MeshInstance3D in skeleton.find_children("*", "MeshInstance3D", true, false):
		var carrier: Node = mesh
		var into := Transform3D()
		while carrier is Node3D and not numbers.has(carrier) and carrier is not BoneAttachment3D:
			into = carrier.transform * into
			carrier = carrier.get_parent()
		for surface in mesh.mesh.get_surface_count() if mesh.mesh else 0:
			var arrays := mesh.mesh.surface_get_arrays(surface)
			if mesh.skin and skeleton is Skeleton3D and arrays[Mesh.ARRAY_WEIGHTS]:
				_add_skinned(found, arrays, mesh.skin, skeleton, numbers)
			elif carrier is BoneAttachment3D or skeleton is not Skeleton3D:
				var key: Variant = carrier.bone_idx if carrier is BoneAttachment3D else carrier
				var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
				for vertex in _sample(vertices):
					_add(found, numbers.get(key, -1), into * vertices[vertex])
	return found


static func _add_skinned(
	found: Array, arrays: Array, skin: Skin, skeleton: Skeleton3D, numbers: Dictionary
) -> void:
	var vertices: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
	var weights: PackedFloat32Array = arrays[Mesh.ARRAY_WEIGHTS]
	var count := floori(float(weights.size()) / vertices.size())
	for vertex in _sample(vertices):
		var own := Array(weights.slice(vertex * count, (vertex + 1) * count))
		var bind: int = arrays[Mesh.ARRAY_BONES][vertex * count + own.find(own.max())]
		if bind < skin.get_bind_count():
			var name := skin.get_bind_name(bind)
			var bone := skeleton.find_bone(name) if name else skin.get_bind_bone(bind)
			_add(found, numbers.get(bone, -1), skin.get_bind_pose(bind) * vertices[vertex])


static func _sample(vertices: PackedVector3Array) -> PackedInt32Array:
	return range(0, vertices.size(), 1 + floori(float(vertices.size()) / PER_SURFACE))


static func _add(found: Array, bone: int, point: Vector3) -> void:
	if bone >= 0 and point.is_finite():
		found.append([bone, point.x, point.y, point.z])
