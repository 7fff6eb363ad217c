<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="foundry" tilewidth="64" tileheight="64" tilecount="56" columns="8" objectalignment="center">
 <image source="foundry.png" width="512" height="448"/>
 <tile id="7">
  <properties>
   <property name="grip" type="float" value="0.2"/>
  </properties>
 </tile>
 <tile id="8" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="9" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="10" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="11" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="12" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="13" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="14" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="15" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="16" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="17" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="18" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="19" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="20" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="21" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="22" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="23" type="Wall">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="24" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="25" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="26" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="27" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="28" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="29" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="30" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="31" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="32" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="33" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="34" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="35" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="36" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="37" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="38" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="39" type="Pool">
  <properties>
   <property name="layer" type="int" value="2"/>
  </properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="0" width="64" height="64"/>
  </objectgroup>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="160"/>
   <frame tileid="41" duration="160"/>
   <frame tileid="42" duration="160"/>
   <frame tileid="43" duration="160"/>
   <frame tileid="44" duration="160"/>
   <frame tileid="45" duration="160"/>
   <frame tileid="46" duration="160"/>
   <frame tileid="47" duration="160"/>
  </animation>
 </tile>
 <tile id="50" type="Crate"/>
 <tile id="51" type="Barrel"/>
 <wangsets>
  <wangset name="Walls" type="edge" tile="8">
   <wangcolor name="Walls" color="#c98a52" tile="-1" probability="1"/>
   <wangtile tileid="9" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="10" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="11" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="12" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="13" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="14" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="15" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="16" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="17" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="18" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="19" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="20" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="21" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="22" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="23" wangid="1,0,1,0,1,0,1,0"/>
  </wangset>
  <wangset name="Pools" type="edge" tile="24">
   <wangcolor name="Pools" color="#10b0c0" tile="-1" probability="1"/>
   <wangtile tileid="25" wangid="1,0,0,0,0,0,0,0"/>
   <wangtile tileid="26" wangid="0,0,1,0,0,0,0,0"/>
   <wangtile tileid="27" wangid="1,0,1,0,0,0,0,0"/>
   <wangtile tileid="28" wangid="0,0,0,0,1,0,0,0"/>
   <wangtile tileid="29" wangid="1,0,0,0,1,0,0,0"/>
   <wangtile tileid="30" wangid="0,0,1,0,1,0,0,0"/>
   <wangtile tileid="31" wangid="1,0,1,0,1,0,0,0"/>
   <wangtile tileid="32" wangid="0,0,0,0,0,0,1,0"/>
   <wangtile tileid="33" wangid="1,0,0,0,0,0,1,0"/>
   <wangtile tileid="34" wangid="0,0,1,0,0,0,1,0"/>
   <wangtile tileid="35" wangid="1,0,1,0,0,0,1,0"/>
   <wangtile tileid="36" wangid="0,0,0,0,1,0,1,0"/>
   <wangtile tileid="37" wangid="1,0,0,0,1,0,1,0"/>
   <wangtile tileid="38" wangid="0,0,1,0,1,0,1,0"/>
   <wangtile tileid="39" wangid="1,0,1,0,1,0,1,0"/>
  </wangset>
 </wangsets>
</tileset>
