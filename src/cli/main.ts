#!/usr/bin/env node
import { version } from "../installation.js";

console.log(version);
