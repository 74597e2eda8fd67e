#!/usr/bin/env node
import "./lib/launcher.js";
