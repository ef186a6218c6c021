<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="stone" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="stone.png" width="80" height="16"/>
 <tile id="2">
  <properties>
   <property name="solid" type="bool" value="true"/>
  </properties>
 </tile>
 <tile id="3">
  <objectgroup draworder="index">
   <object id="1" x="0" y="0">
    <polygon points="0,0 14,0 0,8"/>
   </object>
  </objectgroup>
 </tile>
 <tile id="4" type="mud"/>
</tileset>
