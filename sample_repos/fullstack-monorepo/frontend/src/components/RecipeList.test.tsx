import { renderToString } from "react-dom/server";
import { expect, test } from "vitest";
import { RecipeList } from "./RecipeList";

test("lists each title", () => {
  expect(renderToString(<RecipeList titles={["Soup"]} />)).toContain("Soup");
});
