description: Sign in and read when a loan is due
sites: [books.example.org, "*.example.net"]   # with paths, decides where flows_here offers it
paths: [/signin]
tags: [library]
timeout: 60                                   # default 120, at most 840
parameters:                                   # JSON Schema
  type: object
  required: [loan]
  properties: {loan: {type: string}, base: {type: string, default: "https://books.example.org"}}
steps:
- {tool: navigate, args: {url: "${base}/signin"}}
- {tool: interact, id: banner, onError: continue, args: {action: click, selector: {css: "#accept"}, wait_timeout: 2}}
- {tool: write, args: {selector: "input[name=pin]", secret: {name: library, key: pin}, submit: true}}
- {tool: assert, args: {script: "return !!document.querySelector('#account')", message: Sign-in failed.}}
- {tool: extract, return: true, note: the due date, args: {url: "${base}/loans/${loan}", selector: .due}}
