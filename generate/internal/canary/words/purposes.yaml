# What shows a tool's purpose (see purpose.go). Words are in the singular.

# Verbs, at the head of the tool's description or in its name.
searches: [search, find, query, research]
lookups: [get, fetch, retrieve, obtain, list, look, lookup, read, describe, show, view, return, provide, download]
edits: [update, edit, modify, change, patch, write, overwrite, append, rename]
computes: [calculate, compute, evaluate, solve, sum, subtract, multiply, divide, convert, format, parse, encode, decode, compress, echo,
  think, thinking, reverse, generate, render, draw, plot, translate]
# These act on a live session, whatever else the tool speaks of.
gestures: [click, tap, hover, drag, swipe, scroll, press, navigate, wait, sleep, login, logout, authenticate, connect, disconnect]
# These do where the tool speaks of a screen.
inputs: [type, fill, select, drop, resize, close, open, go, goto, handle, emulate, evaluate, execute, run, upload, install, switch]
captures: [screenshot, snapshot, capture]

# Things, in the tool's name or first sentence.
screens: [browser, keyboard, mouse, screenshot, dom, viewport, dropdown, iframe, dialog, playwright, puppeteer, selenium, simulator, emulator]
web: [browser, dom, iframe, playwright, puppeteer, selenium, page, webpage]
# A tool that speaks of one of these shows a machine's present state, and has no data of its own that could date from some year.
live: [current, currently, running, local, file, filesystem, directory, folder, git, log, status, config, configuration, environment,
  process, session, terminal, device, screen, clipboard, cluster, node, container, server, usage, health, time]
# A tool whose name ends in one of these, and that needs to be told nothing, tells the time or of its own server.
statuses: [time, date, datetime, version, health, ping, env, uptime, help]
# A tool that computes with one of these needs data besides its input.
data: [rate, currency, price, cost, fee, tax, route, distance, address, coordinate, current, latest, market, stock, account, database,
  document, file, url, page, site, model, user, report]
# A tool with one of these as the last word of a parameter works on something outside the call.
references: [id, path, file, url, uri, table, collection]
