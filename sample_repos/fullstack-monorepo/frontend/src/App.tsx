import { RecipesPage } from "@/pages/RecipesPage";
import { WeekPage } from "@/pages/WeekPage";

export function App() {
  return location.pathname === "/week" ? <WeekPage /> : <RecipesPage />;
}
