<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="condition 1"/>
  <label name="condition 2"/>
  <label name="condition 3"/>
  <label name="condition 4"/>
  <label name="condition 5"/>
  <label name="condition 6"/>
  <label name="condition 7"/>
  <label name="condition 8"/>
  <label name="condition 9"/>
  <label name="condition 10"/>
</labels>
