<TextureAtlas imagePath="sheet.png">
  <SubTexture name="idle" x="0" y="0" width="8" height="8"/>
  <SubTexture name="run0" x="8" y="0" width="8" height="8"/>
  <SubTexture name="run1" x="16" y="0" width="8" height="8"/>
  <SubTexture name="run2" x="24" y="0" width="8" height="8"/>
</TextureAtlas>
