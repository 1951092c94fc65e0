import { create } from 'zustand';

export interface Toast {
  id: number;
  tone: 'info' | 'success' | 'danger';
  text: string;
}

const SHOWN_MS: Record<Toast['tone'], number> = { info: 5000, success: 2500, danger: 10_000 };
const MAX_TOASTS = 3;
let nextId = 1;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

export function showToast(tone: Toast['tone'], text: string): void {
  const id = nextId++;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter((toast) => toast.text !== text), { id, tone, text }].slice(
      -MAX_TOASTS,
    ),
  }));
  setTimeout(() => dismissToast(id), SHOWN_MS[tone]);
}

export function dismissToast(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}
