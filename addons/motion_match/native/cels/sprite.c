#include "cels/cels.h"

GD_METHOD(CanvasItem, set_visible);
GD_METHOD(CollisionShape2D, set_disabled);
GD_METHOD(Node2D, set_position);
GD_METHOD(Node2D, set_scale);
GD_METHOD(Node3D, set_visible);
GD_METHOD(RectangleShape2D, set_size);
GD_METHOD(Sprite2D, set_flip_h);
GD_METHOD(Sprite2D, set_frame);
GD_METHOD(Sprite2D, set_region_rect);
GD_METHOD(Sprite2D, set_texture);
GD_METHOD(SpriteBase3D, set_flip_h);
GD_METHOD(Sprite3D, set_frame);
GD_METHOD(Sprite3D, set_texture);
GD_METHOD(AnimatedSprite2D, set_animation);
GD_METHOD(AnimatedSprite2D, set_flip_h);
GD_METHOD(AnimatedSprite2D, set_frame);
GD_METHOD(AnimatedSprite3D, set_animation);
GD_METHOD(AnimatedSprite3D, set_frame);

static const struct setters {
    gd_method *visible, *flip, *frame, *texture, *animation;
} SETTERS[] = {
    [CEL_SPRITE_2D] = {&CanvasItem_set_visible, &Sprite2D_set_flip_h, &Sprite2D_set_frame,
                       .texture = &Sprite2D_set_texture},
    [CEL_SPRITE_3D] = {&Node3D_set_visible, &SpriteBase3D_set_flip_h, &Sprite3D_set_frame,
                       .texture = &Sprite3D_set_texture},
    [CEL_ANIMATED_SPRITE_2D] = {&CanvasItem_set_visible, &AnimatedSprite2D_set_flip_h,
                                &AnimatedSprite2D_set_frame, .animation = &AnimatedSprite2D_set_animation},
    [CEL_ANIMATED_SPRITE_3D] = {&Node3D_set_visible, &SpriteBase3D_set_flip_h, &AnimatedSprite3D_set_frame,
                                .animation = &AnimatedSprite3D_set_animation},
};

static bool set(cel_sprite *sprite, gd_method *setter, const void *value) {
    void *object = gd_object(sprite->id);
    sprite->last_seen = object;
    if (object)
        gd_call(setter, object, GD_ARGS(value), NULL);
    return object;
}

/* A rectangle is resized and never replaced, or an area would meet what it already touches all over again. */
static bool approach_slice(cel_sprite *slice, int32_t index) {
    bool is_shape = slice->kind == CEL_SHAPE_2D, hides = index < 0 || slice->looks[index].hides;
    if (!hides && index != slice->cel) {
        const float *vectors = slice->looks[index].region;
        slice->cel = index;
        slice->is_half_placed = true;
        return set(slice, &Node2D_set_position, vectors);
    }
    if (slice->is_half_placed) {
        const float *second = slice->looks[slice->cel].region + 2;
        slice->is_half_placed = false;
        if (!is_shape)
            return set(slice, &Node2D_set_scale, second);
        void *shape = gd_object(slice->shape_id);
        if (shape)
            gd_call(&RectangleShape2D_set_size, shape, GD_ARGS(second), NULL);
        return true;
    }
    if (slice->hidden == hides)
        return false;
    slice->hidden = hides;
    return is_shape ? set(slice, &CollisionShape2D_set_disabled, &hides)
                    : set(slice, &CanvasItem_set_visible, &(bool){!hides});
}

bool cel_sprite_approach(cel_sprite *sprite, int32_t cel, bool flip) {
    if (!sprite->id)
        return false;
    if (sprite->kind >= CEL_SHAPE_2D)
        return approach_slice(sprite, cel < 0 ? -1 : 2 * cel + flip);
    const struct setters *setters = &SETTERS[sprite->kind];
    if (cel >= 0 && sprite->looks[cel].hides)
        cel = -1;
    if (cel >= 0 && cel != sprite->cel) {
        cel_look look = sprite->looks[cel];
        if (look.animation.interned && look.animation.interned != sprite->animation.interned) {
            sprite->animation = look.animation;
            return set(sprite, setters->animation, &look.animation);
        }
        if (look.texture && look.texture != sprite->texture) {
            sprite->texture = look.texture;
            return set(sprite, setters->texture, &look.texture);
        }
        sprite->cel = cel;
        if (look.region[2] > 0)
            return set(sprite, &Sprite2D_set_region_rect, look.region);
        if (look.frame >= 0)
            return set(sprite, setters->frame, &look.frame);
    }
    if (cel >= 0 && flip != sprite->flip) {
        sprite->flip = flip;
        return set(sprite, setters->flip, &flip);
    }
    if (sprite->hidden != (cel < 0)) {
        sprite->hidden = cel < 0;
        return set(sprite, setters->visible, &(bool){cel >= 0});
    }
    return false;
}
