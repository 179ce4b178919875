<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="top"/>
  <label name="upper left"/>
  <label name="upper right"/>
  <label name="middle"/>
  <label name="lower left"/>
  <label name="lower right"/>
  <label name="bottom"/>
</labels>
