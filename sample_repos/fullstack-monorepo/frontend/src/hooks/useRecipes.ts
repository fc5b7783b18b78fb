import { useEffect, useState } from "react";
import { listRecipes } from "@/client/sdk.gen";

// Plain state is enough here: no Redux.
export function useRecipes() {
  const [titles, setTitles] = useState<string[]>([]);
  useEffect(() => void listRecipes().then(setTitles), []);
  return titles;
}
