import { z } from "@hono/zod-openapi";
import { fullEntry } from "../../model/entry.js";
import { text } from "../../model/fields.js";
import type { Services } from "../services.js";
import { route } from "./route.js";

export const savedPageRoutes = ({ imageLinks }: Services) => [
  route(
    "POST /entries/save",
    {
      summary: "Keep any page's article as a starred entry. `title` is for a page that gives none",
      body: z.strictObject({ url: text, title: text.optional() }),
      answer: fullEntry,
    },
    ({ reader, body: { url, title } }) => reader.save(url, { title, ...imageLinks(reader.userId) }),
  ),
];
