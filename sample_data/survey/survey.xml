<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="interest 1"/>
  <label name="interest 2"/>
  <label name="interest 3"/>
  <label name="interest 4"/>
  <label name="interest 5"/>
</labels>
