<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="fault 1"/>
  <label name="fault 2"/>
  <label name="fault 3"/>
  <label name="fault 4"/>
  <label name="fault 5"/>
  <label name="fault 6"/>
</labels>
