<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="collbench">
  {{#suites}}
  <testsuite name="{{name}}" timestamp="{{time}}" tests="{{cases.size}}" failures="{{failures}}" errors="0" skipped="{{skipped}}">
    {{#cases}}
    <testcase classname="collbench" name="{{name}}">
      {{#failure}}
      <failure message="{{.}}">{{detail}}</failure>
      {{/failure}}
      {{#skipped}}
      <skipped message="{{verdict}}"/>
      {{/skipped}}
      {{^failure}}
      <system-out>{{detail}}</system-out>
      {{/failure}}
    </testcase>
    {{/cases}}
  </testsuite>
  {{/suites}}
</testsuites>
