<?xml version="1.0" encoding="utf-8"?>
<labels xmlns="http://mulan.sourceforge.net/labels">
  <label name="topic 1"/>
  <label name="topic 2"/>
  <label name="topic 3"/>
  <label name="topic 4"/>
  <label name="topic 5"/>
  <label name="topic 6"/>
  <label name="topic 7"/>
  <label name="topic 8"/>
  <label name="topic 9"/>
  <label name="topic 10"/>
  <label name="topic 11"/>
  <label name="topic 12"/>
  <label name="topic 13"/>
  <label name="topic 14"/>
  <label name="topic 15"/>
  <label name="topic 16"/>
  <label name="topic 17"/>
  <label name="topic 18"/>
</labels>
