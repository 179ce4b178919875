<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="loud 1"/>
  <label name="loud 2"/>
  <label name="loud 3"/>
  <label name="quiet 1"/>
  <label name="quiet 2"/>
  <label name="quiet 3"/>
  <label name="quiet 4"/>
  <label name="quiet 5"/>
</labels>
